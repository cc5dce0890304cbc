# Lets the site reach a provider and a mail server, with the settings in sign-in.env: see docs/operators/sign-in.md.

services:
  site:
    env_file: [sign-in.env]
    networks:
      outside: {}

networks:
  outside: {}
