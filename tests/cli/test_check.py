import json
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_readme_shows_real_output(run):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```console\n\$ misheard (.*?)\n(.*?)```", readme, re.S).groups()
    done = run(*shlex.split(command), cwd=ROOT)

    def without_figures(text):
        """Processors round differently, by a point or so."""
        return re.sub(r"[\d.]+%", "%", text.replace("\\", "/"))

    assert without_figures(done.stdout) == without_figures(shown)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_bad_file_gets_one_line_and_the_rest_are_checked(run, tmp_path):
    (tmp_path / "empty.txt").write_text("")
    (tmp_path / "odd.json").write_text('{"colour": "red"}')
    (tmp_path / "timed.ctm").write_text("call A 1.5 0.5 thank 0.9\ncall A 2.0 0.25 you 1\n")
    files = "empty.txt", "odd.json", "absent.srt", "timed.ctm"
    done = run("check", "--fast", "--format", "jsonl", *files, cwd=tmp_path)
    assert done.returncode == 2
    assert [line.split(":")[1] for line in done.stderr.splitlines()] == [" odd.json", " absent.srt"]
    empty, timed = map(json.loads, done.stdout.splitlines())
    assert (empty["words"], empty["findings"], empty["estimated_wer"]) == ([], [], 0)
    assert timed["source"] == "timed.ctm"
    assert [(w["text"], w["start"], w["end"]) for w in timed["words"]] == [
        ("thank", 1.5, 2.0),
        ("you", 2.0, 2.25),
    ]


def test_two_archives_are_paired_by_the_names_of_their_files(run, tmp_path):
    said = {"a.txt": "Take the tablet with food.", "b.txt": "Come back in two weeks."}
    heard = said | {"a.txt": "Take the tablet with flood.", "c.txt": "Goodbye."}
    for name, texts in (("heard.zip", heard), ("said.zip", said)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member, text in texts.items():
                archive.writestr(member, text)
    done = run("check", "heard.zip", "--against", "said.zip", "--format", "jsonl", cwd=tmp_path)
    first, second = (json.loads(line)["findings"] for line in done.stdout.splitlines())
    assert ([finding["suggestion"] for finding in first], second) == (["food."], [])
    assert "said.zip has no recording named 'c.txt'" in done.stderr


def test_standard_input_without_findings(run):
    done = run("check", "-", input="Thank you very much for coming.\n")
    assert done.returncode == 0
    assert done.stdout.startswith("<stdin>: no findings in 6 words")


def test_live_lines_may_be_utf16():
    command = [sys.executable, "-m", "misheard", "check", "--fast", "--sentences"]
    lines = "Thank you.\r\nIt is a café.\r\n".encode("utf-16")
    done = subprocess.run([*command, "--format", "jsonl", "-"], input=lines, capture_output=True)
    reports = map(json.loads, done.stdout.splitlines())
    assert [report["words"][-1]["text"] for report in reports] == ["you.", "café."]


def test_glossaries_add_up(run, tmp_path):
    (tmp_path / "a").write_text("metformin")
    (tmp_path / "b").write_text("ramipril")
    options = "--fast", "--critical", "--format", "jsonl", "--glossary", "a", "--glossary", "b"
    done = run("check", *options, "-", input="She takes metformin and ramipril.", cwd=tmp_path)
    assert [found["words"] for found in json.loads(done.stdout)["findings"]] == [[2, 3], [4, 5]]


def test_each_live_line_is_answered_before_the_next_arrives():
    command = [sys.executable, "-m", "misheard", "check", "--sentences", "--format", "jsonl", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        labels = []
        for line in (b"Thank you.\n", b"we have have to leave now\n"):
            process.stdin.write(line)
            process.stdin.flush()
            labels.append(json.loads(process.stdout.readline())["sentences"][0]["label"])
    assert labels == ["complete", "repeated-words"]
    assert process.returncode == 1


def test_a_wrong_call(run):
    done = run("check", "--select", "typo", "-", input="")
    assert done.returncode == 2
    assert "no kind of finding is 'typo'" in done.stderr
