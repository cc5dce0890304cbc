"""An OpenID provider and a mail server, both on loopback, and a site that uses them."""
