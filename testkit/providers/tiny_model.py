"""A stand-in for a translation model: real ONNX in the hub's layout, which only writes capitals.

Its `É` keeps an answer from counting as an echo. Like a small model it has no `<`, and it loses
`[` and `]`. It answers a Marian language token with a digit, that token's place in the list, to
show that it got the token whole.
"""

import json
import string

import onnx.parser

_SPECIAL = ["</s>", "<unk>", "<pad>"]
_LETTERS = [*"▁.,:!?'-É", *string.ascii_letters, *string.digits]
_HEADER = '<ir_version: 8, opset_import: ["": 17]>'
_ENCODER = """encoder (int64[batch_size, n] input_ids, int64[batch_size, n] attention_mask)
    => (float[batch_size, n, 1] last_hidden_state)
    <int64[%d] answers = {%s}, int64[1] last = {2}> {
    answer = Gather(answers, input_ids)
    number = Cast<to = 1>(answer)
    last_hidden_state = Unsqueeze(number, last)
}"""
# Its cache grows by one at each step, and so tells it which token is next.
_DECODER = """decoder (
    int64[batch_size, 1] input_ids,
    float[batch_size, n, 1] encoder_hidden_states,
    float[batch_size, 1, past_decoder_sequence_length, 1] "past_key_values.0.decoder.key"
) => (float[batch_size, 1, %d] logits, float[batch_size, 1, m, 1] "present.0.decoder.key")
    <float[%d] ids = {%s}, float[1, 1, 1, 1] step = {0}> {
    place = Shape<start = 2, end = 3>("past_key_values.0.decoder.key")
    wanted = Gather<axis = 1>(encoder_hidden_states, place)
    is_wanted = Equal(wanted, ids)
    logits = Cast<to = 1>(is_wanted)
    "present.0.decoder.key" = Concat<axis = 2>("past_key_values.0.decoder.key", step)
}"""


def marian(target="de", tokens=(), padding=0):
    """`padding` is bytes of comment in the decoder, to give a download some length."""
    names = {"tokenizer_class": "MarianTokenizer", "source_lang": "en", "target_lang": target}
    answers = {token: str(place) for place, token in enumerate(tokens)}
    return _model("marian", names, answers, [], padding)


def m2m100(*languages):
    """Its first token is the source language, and its first answer must be the target."""
    tokens = [f"__{language}__" for language in languages]
    names = {"tokenizer_class": "M2M100Tokenizer", "additional_special_tokens": tokens}
    return _model("m2m_100", names, dict.fromkeys(tokens, "<unk>"), tokens[:1], 0)


def _model(family, names, answers, opening, padding):
    vocabulary = [*_SPECIAL, *_LETTERS, *answers]
    answers = {**{letter: letter.upper() for letter in _LETTERS}, "e": "É", **answers}
    ids = [vocabulary.index(answers.get(token, token)) for token in vocabulary]
    count = len(vocabulary)
    encoder = _ENCODER % (count, ",".join(map(str, ids)))
    decoder = _DECODER % (count, count, ",".join(map(str, range(count))))
    config = {
        "model_type": family,
        "is_encoder_decoder": True,
        "decoder_start_token_id": 2,
        "eos_token_id": 0,
        "pad_token_id": 2,
        "d_model": 1,
        **dict.fromkeys(("encoder_layers", "encoder_attention_heads"), 1),
        **dict.fromkeys(("decoder_layers", "decoder_attention_heads"), 1),
    }
    names = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>", **names}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer_config.json": json.dumps(names).encode(),
        "tokenizer.json": json.dumps(_tokenizer(vocabulary, opening)).encode(),
        "onnx/encoder_model_quantized.onnx": _network(encoder, 0),
        "onnx/decoder_model_merged_quantized.onnx": _network(decoder, padding),
        "onnx/encoder_model.onnx": b"Larger weights, which are not to be downloaded.",
    }


def _network(graph, padding):
    model = onnx.parser.parse_model(_HEADER + graph)
    model.doc_string = " " * padding
    return model.SerializeToString()


def _tokenizer(vocabulary, opening):
    def special(token):
        return {"SpecialToken": {"id": token, "type_id": 0}}

    spaces = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    added = [token for token in vocabulary if token in _SPECIAL or token.startswith("__")]
    return {
        "added_tokens": [
            {"id": vocabulary.index(token), "content": token, "special": True} for token in added
        ],
        "normalizer": None,
        "pre_tokenizer": spaces,
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [*map(special, opening), {"Sequence": {"id": "A"}}, special("</s>")],
        },
        "decoder": spaces,
        "model": {"type": "Unigram", "unk_id": 1, "vocab": [[token, -1] for token in vocabulary]},
    }
