FAILURE = "([action, args]) => engine.call(action, args).catch(e => [e.kind, e.message])"


def test_carries_json_bytes_and_errors(open_probe):
    probe = open_probe()
    value = {"text": "ü😀\u2028", "list": [1, None, True]}
    assert probe.run("value", value=value) == value

    reverse = """async () => [...await engine.call(
        "run", {code: "(blobs[0] + blobs[1])[::-1]", variables: {}},
        [new Uint8Array([0, 1]), new Uint8Array([255]).buffer])]"""
    assert probe.page.evaluate(reverse) == [255, 1, 0]

    code = "from tabloc.errors import InactiveError; raise InactiveError('Not yours.')"
    failure = probe.page.evaluate(FAILURE, ["run", {"code": code, "variables": {}}])
    assert failure == ["InactiveError", "Not yours."]
    failure = probe.page.evaluate(FAILURE, ["crash", {"text": "sk-secret"}])
    assert failure == ["InternalError", "Something went wrong (ValueError)."]


def test_pushes_reach_their_own_tab_before_the_reply(open_probe):
    first, second = open_probe(), open_probe()
    for probe in (first, second):
        probe.page.evaluate("window.heard = []; engine.on('rows', value => heard.push(value))")

    first.run("bridge.push('rows', [1]); bridge.push('other', 0); bridge.push('rows', [2])")
    second.run("bridge.push('rows', 'mine')")

    assert first.page.evaluate("heard") == [[1], [2]]
    assert second.page.evaluate("heard") == ["mine"]
