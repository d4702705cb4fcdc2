// Hands the file chosen in an `input[data-upload]` to the action that it names.
import { act } from "./actions.js";
import { onPicked, whileReading } from "./picking.js";

onPicked("[data-upload]", ([file], { dataset }) =>
  whileReading(async () => {
    const blobs = file.size <= Number(dataset.most) ? [await file.arrayBuffer()] : [];
    await act(dataset.upload ?? "", { name: file.name, size: file.size }, blobs);
  }),
);
