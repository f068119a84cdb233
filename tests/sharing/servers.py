"""Real SSH and HTTP servers on loopback, in front of a bare repository."""

import base64
import getpass
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import write

PASSWORD = "open-sesame"


@contextmanager
def over_http(remote):
    """Gives the address, which needs the user `ada` and `PASSWORD`."""

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            wanted = "Basic " + base64.b64encode(f"ada:{PASSWORD}".encode()).decode()
            answer = b"Status: 401\r\nWWW-Authenticate: Basic\r\n\r\n"
            if self.headers["Authorization"] == wanted:
                answer = self.ask_git(body)
            head, _, content = answer.partition(b"\r\n\r\n")
            headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
            self.send_response(int(headers.pop("Status", "200")[:3]))
            for header in (*headers.items(), ("Content-Length", len(content))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = serve

        def ask_git(self, body):
            path, _, query = self.path.partition("?")
            env = os.environ | {
                "GIT_PROJECT_ROOT": str(remote.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "REMOTE_USER": "ada",
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            }
            return subprocess.check_output(["git", "http-backend"], input=body, env=env)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{remote.name}"
        finally:
            server.shutdown()


@contextmanager
def over_ssh(remote, folder):
    """Gives the address. `folder` gets the keys, and the `client` settings that use only those."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not sshd or os.name != "posix":
        (pytest.fail if "CI_TOOLS" in os.environ else pytest.skip)("sshd is not installed")
    folder.mkdir()
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host
        AuthorizedKeysFile {folder}/user.pub
        PidFile none
        StrictModes no
        PermitUserRC no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        KexAlgorithms curve25519-sha256
        SetEnv HOME={folder} PATH={os.path.dirname(shutil.which("git"))}:/usr/bin:/bin
    """
    client = f"""
        IdentityFile {folder}/user
        IdentitiesOnly yes
        IdentityAgent none
        UserKnownHostsFile {folder}/known
        GlobalKnownHostsFile {os.devnull}
    """
    known = f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}"
    write(folder, {"server": server, "client": client, "known": known})
    command = [sshd, "-D", "-e", "-f", folder / "server"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            if "listening" not in (said := process.stderr.readline()):
                (pytest.fail if "CI_TOOLS" in os.environ else pytest.skip)(f"sshd: {said}")
            yield f"ssh://{getpass.getuser()}@127.0.0.1:{port}{remote}"
        finally:
            process.terminate()
