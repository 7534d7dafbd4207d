"""Carries a search's requests to Dask, and their answers back. Usage: bridge.py ADDRESS BOARD PROGRAM

The search is at the other end of the socket on standard input. Dask ships this file's code by value, so a
worker needs only the `motesmith` program. Trials run in children of the worker: a crash is then retried,
and a search that ends stops them at once.
"""

import contextlib
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
import time
import uuid
from typing import Any

from distributed import Client, WorkerPlugin, get_worker, worker_client

# As in channel.h.
HEADER = "<cIQ"
BUNDLE, TRIAL, MEASUREMENT, RESULT, FAILURE, NOTICE = b"P", b"T", b"M", b"R", b"F", b"N"
RETRIES, PATIENCE_S = 2, 10


class Link:
    def __init__(self, end: socket.socket) -> None:
        self.end, self.incoming, self.sending = end, end.makefile("rb"), threading.Lock()

    def send(self, kind: bytes, number: int, payload: bytes) -> None:
        with self.sending:
            self.end.sendall(struct.pack(HEADER, kind, number, len(payload)))
            self.end.sendall(payload)

    def receive(self) -> tuple[bytes, int, bytes]:
        kind, number, length = struct.unpack(HEADER, self.exactly(struct.calcsize(HEADER)))
        return kind, number, self.exactly(length)

    def exactly(self, count: int) -> bytes:
        if len(data := self.incoming.read(count)) < count:
            raise EOFError("motesmith ended in the middle of its work")
        return data


class Search(WorkerPlugin):
    """What a worker holds for one search. The scheduler also gives it to workers that join later."""

    def __init__(self, bundle: bytes, board: str, program: str) -> None:
        self.name = f"motesmith-{uuid.uuid4().hex}"
        self.bundle, self.board, self.program = bundle, board, program

    def setup(self, worker: Any) -> None:
        self.children: dict[Link, subprocess.Popen[bytes]] = {}
        # One child alone may hold the board's port.
        self.idle: dict[bytes, list[Link]] = {TRIAL: [], MEASUREMENT: []}
        self.is_over = False

    def teardown(self, worker: Any) -> None:
        self.is_over = True
        for link in list(self.children):
            self.dismiss(link)

    def dismiss(self, link: Link) -> None:
        with contextlib.suppress(OSError):
            link.end.shutdown(socket.SHUT_RDWR)
        if child := self.children.pop(link, None):
            threading.Thread(target=child.wait, daemon=True).start()

    def start_child(self) -> Link:
        places = [self.program, os.path.join(os.path.dirname(sys.executable), "motesmith"), "motesmith"]
        program = next(filter(None, map(shutil.which, places)), None)
        if not program:
            raise FileNotFoundError(f"motesmith is not installed on {socket.gethostname()}")
        ours, theirs = socket.socketpair()
        link = Link(ours)
        with theirs:
            self.children[link] = subprocess.Popen([program, "cluster-worker"], stdin=theirs.fileno())
        if self.is_over:
            self.dismiss(link)
        link.send(BUNDLE, 0, self.bundle)
        return link

    def run(self, kind: bytes, request: bytes) -> bytes:
        try:
            link = self.idle[kind].pop()
        except IndexError:
            link = self.start_child()
        try:
            link.send(kind, 0, request)
            while (frame := link.receive())[0] != RESULT:
                self.attend(link, *frame)
        except BaseException:
            self.dismiss(link)
            raise
        self.idle[kind].append(link)
        return frame[2]

    def attend(self, link: Link, kind: bytes, number: int, payload: bytes) -> None:
        if kind == NOTICE:
            get_worker().log_event(self.name, f"{socket.gethostname()}: {payload.decode(errors='replace')}")
            return
        with worker_client() as client:
            link.send(RESULT, number, self.submit(client, kind, payload).result())

    def submit(self, client: Client, kind: bytes, request: bytes) -> Any:
        is_trial = kind == TRIAL
        return client.submit(
            run_request,
            self.name,
            kind,
            request,
            key=f"{'trial' if is_trial else 'measurement'}-{uuid.uuid4().hex}",
            retries=RETRIES,
            # A waiting trial needs its measurement more than the bench needs another trial.
            priority=0 if is_trial else 1,
            resources=None if is_trial else {self.board: 1},
        )


def run_request(search: str, kind: bytes, request: bytes) -> bytes:
    plugin: Any = get_worker().plugins[search]
    return bytes(plugin.run(kind, request))


def watch_workers(client: Client, link: Link) -> None:
    had_some = True
    with contextlib.suppress(Exception):
        while True:
            has_some = bool(client.nthreads())
            if had_some and not has_some:
                link.send(NOTICE, 0, b"the cluster has no workers; waiting for one")
            had_some = has_some
            time.sleep(PATIENCE_S)


def relay(client: Client, search: Search, link: Link) -> None:
    waiting: dict[Any, int] = {}

    def answer(future: Any) -> None:
        try:
            kind, payload = RESULT, future.result()
        except BaseException as error:  # a cancelled future raises no Exception
            kind, payload = FAILURE, (str(error) or repr(error)).encode()
        with contextlib.suppress(OSError):
            link.send(kind, waiting.pop(future), payload)

    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            kind, number, request = link.receive()
            future = search.submit(client, kind, request)
            waiting[future] = number
            future.add_done_callback(answer)
    client.cancel(list(waiting))


def main(address: str, board: str, program: str) -> None:
    link = Link(socket.socket(fileno=0))
    _, number, bundle = link.receive()
    search = Search(bundle, board, program)
    place = {"scheduler_file" if os.path.isfile(address) else "address": address}
    try:
        client = Client(**place, timeout=PATIENCE_S, name="motesmith")
    except (OSError, ValueError) as error:
        link.send(FAILURE, number, f"cannot reach the scheduler: {error}".encode())
        return
    with client:
        client.register_plugin(search, name=search.name)
        try:
            client.subscribe_topic(search.name, lambda event: link.send(NOTICE, 0, event[1].encode()))
            offers = client.run(
                lambda dask_worker: board in dask_worker.state.total_resources, on_error="ignore"
            )
            found = {"threads": sum(client.nthreads().values()), "has_board": any(offers.values())}
            link.send(RESULT, number, json.dumps(found).encode())
            threading.Thread(target=watch_workers, args=(client, link), daemon=True).start()
            relay(client, search, link)
        finally:
            client.unregister_worker_plugin(search.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
