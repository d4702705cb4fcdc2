// A worker of its own, in which transformers.js runs one stored model. See ../device/runner.js.
import { AutoModelForSeq2SeqLM, AutoTokenizer, env, Tensor } from "@huggingface/transformers";

const NAME = "stored";
/** @type {Promise<any[]> | undefined} */
let loaded;

/** @param {{cacheName: string, folder: string, wasm: string}} where */
function load({ cacheName, folder, wasm }) {
  Object.assign(env, {
    allowLocalModels: false,
    useBrowserCache: false,
    useWasmCache: false,
    remoteHost: folder,
    remotePathTemplate: ".",
    // The library gets no way to the network: a file is in the store, or nowhere.
    fetch: async (/** @type {string} */ url) =>
      (await caches.match(url, { cacheName })) ?? new Response(null, { status: 404 }),
  });
  Object.assign(env.backends.onnx.wasm ?? {}, { wasmPaths: { wasm } });
  return Promise.all([
    AutoTokenizer.from_pretrained(NAME),
    AutoModelForSeq2SeqLM.from_pretrained(NAME, {
      device: "wasm",
      // This only picks file names, and the store keeps all weights under the plain ones.
      dtype: "fp32",
      // Higher levels are reported to refuse older quantized exports, OPUS-MT's among them:
      // https://github.com/huggingface/transformers.js/issues/1635
      session_options: { graphOptimizationLevel: "basic" },
    }),
  ]);
}

/** @param {any} tokenizer @param {string} text @param {{src_lang: string, tgt_lang: string}} options */
function encode(tokenizer, text, options) {
  if (options.src_lang) return tokenizer._build_translation_inputs(text, {}, options);
  // As part of the text, Marian's `>>cmn_Hans<<` would be spelt out letter by letter.
  const language = options.tgt_lang ? [tokenizer.convert_tokens_to_ids(options.tgt_lang)] : [];
  const ids = [...language, ...tokenizer.encode(text)];
  /** @param {number[]} row */
  const tensor = (row) => new Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length]);
  return { input_ids: tensor(ids), attention_mask: tensor(ids.map(() => 1)) };
}

/** @param {any[]} loaded @param {{source: string, target: string, text: string}} sentence */
async function translate([tokenizer, model], { source, target, text }) {
  const options = { src_lang: source, tgt_lang: target };
  const inputs = encode(tokenizer, text, options);
  const most = 3 * inputs.input_ids.size + 16;
  const output = await model.generate({
    ...inputs,
    ...options,
    max_new_tokens: most,
    num_beams: 1,
    do_sample: false,
  });
  const [answer] = tokenizer.batch_decode(output, {
    skip_special_tokens: true,
    // That clean-up is for English, and would take the space from French "Quoi ?".
    clean_up_tokenization_spaces: false,
  });
  // The unknown token is a special one, so it has just been dropped without a trace.
  const unknown = tokenizer.unk_token_id;
  const lossy = [...inputs.input_ids.data, ...output.data].some((id) => Number(id) === unknown);
  // The output starts with one token that is not new.
  return { text: answer, lossy, finished: output.size <= most };
}

addEventListener("message", async ({ data }) => {
  try {
    loaded ??= load(data);
    postMessage(await translate(await loaded, data));
  } catch (/** @type {any} */ error) {
    postMessage({ error: String(error?.message ?? error) });
  }
});
