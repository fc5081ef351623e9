"""Runs Phoenix's command. It binds gRPC to every interface and has no setting for that, so the address is replaced."""

import runpy

from grpc.aio._server import Server

bind = Server.add_insecure_port
Server.add_insecure_port = lambda server, address: bind(server, f"127.0.0.1:{address.rpartition(':')[2]}")

if __name__ == "__main__":
    runpy.run_module("phoenix.server.main", run_name="__main__")
