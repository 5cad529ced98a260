"""Tasks have no sockets. Here they reach a server, which this script starts on the loopback, by a host function."""

import argparse
import socket
import socketserver
import threading

import pysnek

TASK = """
def check(number):
    return ask(f"task {number}") == f"TASK {number}"
"""


class Shouter(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        for line in self.rfile:
            self.wfile.write(line.upper())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=1000, help="how many tasks")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    with socketserver.TCPServer(("127.0.0.1", 0), Shouter) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with socket.create_connection(server.socket.getsockname()) as connection, connection.makefile("rw") as stream:

            def ask(question: str) -> str:
                print(question, file=stream, flush=True)
                return stream.readline().rstrip("\n")

            results = pysnek.run_many(TASK, range(options.n), entry="check", host={"ask": ask}, backend=options.backend)
    print(f"{sum(results.values()):,} answers are right")


if __name__ == "__main__":
    main()
