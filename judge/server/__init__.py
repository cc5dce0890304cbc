"""The server's processes: their start, supervision and logs."""
