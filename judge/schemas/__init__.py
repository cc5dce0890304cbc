"""The JSON of the API, shared by the site that writes it and the client that reads it."""
