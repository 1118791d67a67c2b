"""A real doccano on loopback, and its users. scripts/install-doccano.sh makes the environments."""

import os
import secrets
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

ENVIRONMENTS = Path(os.environ.get("DOCCANO_ENVIRONMENTS") or Path(__file__).parents[1] / ".venv-doccano").absolute()
ANNOTATORS = ("ann1", "ann2", "ann3")

_SET_UP = """
import os, sys
from backend import cli
cli.django.setup()
cli.command_db_init(None)
from django.contrib.auth.models import User
User.objects.create_superuser("admin", password=os.environ["PASSWORD"])
for name in sys.argv[1:]:
    User.objects.create_user(name, password=os.environ["PASSWORD"])
"""


class Doccano:
    def __init__(self, home):
        self.home, self.password, self._tokens = home, secrets.token_hex(12), {}
        self._bin = ENVIRONMENTS / "server/bin"
        self._environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "DOCCANO_HOME": str(home),
            "SECRET_KEY": secrets.token_hex(32),
            "STANDALONE": "True",
            "DATABASE_URL": f"sqlite:///{home}/db.sqlite3",
            "MEDIA_ROOT": str(home / "media"),
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "PASSWORD": self.password,
        }

    @contextmanager
    def running(self):
        if self._start("python", "-c", _SET_UP, *ANNOTATORS).wait():
            raise RuntimeError((self.home / "log").read_text())
        backend = next(ENVIRONMENTS.glob("server/lib/python*/site-packages/backend"))
        # Not `doccano webserver`, which listens on every address.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
            options = ["--bind", f"fd://{fd}", "--threads", "4", "--timeout", "300", "--chdir", backend]
            web = self._start("gunicorn", *options, "config.wsgi", pass_fds=[fd])
        self._worker = self._start("doccano", "task", "--concurrency", "1")
        try:
            self.call("admin", "GET", "me")
            yield self
        finally:
            for process in (web, self._worker):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    @contextmanager
    def without_worker(self):
        os.killpg(self._worker.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self._worker.pid, signal.SIGCONT)

    def call(self, user, method, path, **body):
        if user not in self._tokens:
            login = {"username": user, "password": self.password}
            self._tokens[user] = requests.post(f"{self.url}/v1/auth/login/", json=login, timeout=300).json()["key"]
        headers = {"Authorization": f"Token {self._tokens[user]}"}
        response = requests.request(method, f"{self.url}/v1/{path}", json=body or None, headers=headers, timeout=60)
        assert response.ok, response.text
        return response.json() if response.content else None

    def desk(self, name, annotator):
        projects = self.call(annotator, "GET", "projects?limit=1000")["results"]
        (project,) = [project for project in projects if project["name"] == f"{name}: {annotator}"]
        return Desk(self, annotator, project)

    def _start(self, program, *arguments, **options):
        with (self.home / "log").open("a") as log:
            command = [self._bin / program, *arguments]
            return subprocess.Popen(
                command, cwd=self.home, env=self._environment, stdout=log, stderr=log, start_new_session=True, **options
            )


class Desk:
    """What one annotator sees and does in their project, by the calls that doccano's own pages make."""

    def __init__(self, doccano, annotator, project):
        self.doccano, self.annotator, self.project = doccano, annotator, project
        self.types = {kind["text"]: kind["id"] for kind in self.call("GET", "span-types")}

    def call(self, method, path, **body):
        return self.doccano.call(self.annotator, method, f"projects/{self.project['id']}/{path}", **body)

    def examples(self):
        return self.call("GET", "examples?limit=1000")["results"]

    def spans(self, example):
        return sorted(self.call("GET", f"examples/{example['id']}/spans"), key=lambda span: span["start_offset"])

    def relabel(self, example, index, label):
        self.call(
            "PATCH", f"examples/{example['id']}/spans/{self.spans(example)[index]['id']}", label=self.types[label]
        )

    def confirm(self, example):
        self.call("POST", f"examples/{example['id']}/states")
