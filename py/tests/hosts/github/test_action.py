"""The steps of action.yml, against a bare repository and stand-ins for GitHub and a provider."""

import os
import re
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt

wide = pytest.mark.skipif(not os.environ.get("TABLOC_WIDE"), reason="part of `make test-wide`")
BRANCH = "tabloc/main"


def test_an_open_pull_request_is_updated_with_no_cache_and_no_second_payment(team, server):
    main = team.tip("main")
    first = team.translate()
    [pull] = team.api.pulls
    assert first.outputs == {"pull-request": pull["html_url"]} and team.tip("main") == main
    assert "1 text translated. Cost: $0." in pull["body"] and "0 errors" in pull["body"]
    paid = team.german()["hello"]

    pull["body"] = f"Anna reads this on Monday.\r\n{pull['body']}"
    team.runner.caches.clear()
    team.push("en.json", bye="See you tomorrow", thanks="Thank you very much")
    team.push("de.json", bye="Bis morgen")  # Git cannot merge this with the branch's file.
    before = team.tip()
    team.translate()
    assert server.texts == ["Good morning, <1/>", "Thank you very much"]
    german = team.german()
    assert (german["hello"], german["bye"], len(german)) == (paid, "Bis morgen", 3)
    team.origin.git("merge-base", "--is-ancestor", before, BRANCH)
    assert "<<<<" not in team.origin.git("show", f"{BRANCH}:tabloc.lock")
    assert len(team.api.pulls) == 1 and pull["body"].startswith("Anna reads this on Monday.")
    assert pull["body"].count("## Translations") == 1 and "2 texts translated" in pull["body"]


@pytest.mark.parametrize("team", ["my app/"], indirect=True)
def test_a_check_annotates_and_keeps_text_as_text(team):
    text = "a\n::warning::x ``` @anna <b>[c](d)"
    team.push("en.json", note=f"{text} {{name}}")
    team.push("de.json", note=text)
    job = team.runner.run(
        "refs/pull/1/merge", command="check", frozen="true", working_directory="my app"
    )
    assert job.status == 1 and not team.runner.caches and not team.api.pulls
    obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::\n", "", job.log).splitlines()
    commands = [line.split("::")[1] for line in obeyed]
    assert commands == ["error file=my app/de.json,line=2,title=placeholders", "error "]
    page = MarkdownIt().render(job.summary)
    assert "@anna &lt;b&gt;[c](d)" in page and "hello" in page
    assert not re.search("@anna|<b>|<a ", re.sub("<code>.*?</code>", "", page))


@wide
def test_peoples_commits_stay(team, server):
    team.translate()
    theirs = team.push("de.json", BRANCH, hello="Moin, {name}")
    team.push("en.json", bye="See you tomorrow")
    team.translate()
    assert team.german()["hello"] == "Moin, {name}" and "bye" in team.german()
    team.origin.git("merge-base", "--is-ancestor", theirs, BRANCH)

    before = team.tip()
    team.push("en.json", more="Show me more")
    team.translate(arguments="--dry-run")
    team.push("de.json", hello="Servus, {name}")
    assert "People changed de.json both on" in team.translate(status=2).log
    assert team.tip() == before and len(server.texts) == 2


@wide
def test_a_push_during_a_run_wins_and_the_results_are_cached(team, server):
    team.translate()
    team.push("en.json", bye="See you tomorrow")
    server.hold()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(team.translate, status=2)
        server.wait_for(held=1, timeout=120)
        theirs = team.push("de.json", BRANCH, hello="Moin, {name}")
        server.release()
        assert "run again" in job.result().log and team.tip() == theirs
    team.translate()
    assert team.german()["hello"] == "Moin, {name}" and "bye" in team.german()
    assert len(server.texts) == 2


@wide
def test_a_cancelled_job_caches_the_answers_that_were_on_their_way(team, server):
    server.hold()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(team.translate, status=130)
        server.wait_for(held=1, timeout=120)
        team.runner.step.send_signal(signal.SIGINT)
        server.release()
        job.result()
    assert not team.api.pulls
    team.translate()
    assert list(team.german()) == ["hello"] and len(server.texts) == 1


@wide
def test_after_a_squash_merge_the_branch_starts_afresh(team, server):
    team.translate()
    before = team.tip()
    team.push("other.json", unrelated="x")
    team.translate()
    assert team.tip() == before
    team.person.git("merge", "--squash", f"origin/{BRANCH}")
    team.person.commit()
    team.person.git("push", "origin", "main")
    team.api.mark_merged()
    team.runner.caches.clear()
    assert team.translate().outputs == {"pull-request": ""}
    main = team.push("en.json", bye="See you tomorrow")
    team.translate()
    assert team.tip(f"{BRANCH}^") == main and len(server.texts) == 2
    assert [pull["state"] for pull in team.api.pulls] == ["closed", "open"]


@wide
@pytest.mark.parametrize("team", ["my app/"], indirect=True)
def test_failures_are_explained_and_lose_nothing(team, server):
    folder = {"working_directory": "my app"}
    team.api.may_create = False
    assert "Allow GitHub Actions to create" in team.translate(status=2, **folder).log
    team.api.may_create = True
    team.push("en.json", bye="See you tomorrow")
    arguments = "--price 100,100 --budget 0 --ignore '$(exit 7)'"
    team.translate(status=1, arguments=arguments, **folder)
    assert list(team.german("tabloc/main-my-app")) == ["hello"] and len(server.texts) == 1
    assert "| Left for the next run | 1 |" in team.api.pulls[0]["body"]
    assert "cannot be the branch" in team.translate(status=2, branch="main", **folder).log
    assert "no tabloc.toml" in team.translate(status=2).log
    assert "runs on a branch" in team.translate(status=2, ref="refs/pull/1/merge").log
