import json

from typer.testing import CliRunner

from spacy_essay.cli.doccano import app


def command(*arguments, env=None):
    """`spacy-essay doccano ...` in this process. An EssayError is raised, not printed."""
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
