"""The army builder in a browser. Every rule is applied by the engine, and the server keeps nothing."""
