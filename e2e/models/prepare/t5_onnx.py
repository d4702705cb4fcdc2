"""Usage: t5_onnx.py FOLDER. Export t5-small in the layout that transformers.js reads."""

import shutil
import sys
import tempfile
from pathlib import Path

from onnxruntime.quantization import QuantType, quantize_dynamic
from optimum.exporters.onnx import main_export

out = Path(sys.argv[1])
(out / "onnx").mkdir(parents=True)
with tempfile.TemporaryDirectory() as scratch:
    main_export(
        "google-t5/t5-small", scratch, task="text2text-generation-with-past", do_validation=False
    )
    for settings in Path(scratch).glob("*.json"):
        shutil.copy(settings, out)
    for name in ("encoder_model", "decoder_model_merged"):
        quantize_dynamic(
            Path(scratch, f"{name}.onnx"),
            out / "onnx" / f"{name}_quantized.onnx",
            weight_type=QuantType.QInt8,
            extra_options={"EnableSubgraph": True},
        )
