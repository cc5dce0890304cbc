import socket
from contextlib import contextmanager


@contextmanager
def reserved_port():
    """It refuses connections, until a server takes it with SO_REUSEADDR. Meanwhile the kernel gives it to no other."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
