"""The bodies of requests and answers, a module for each router. The science is in the engine's specs."""
