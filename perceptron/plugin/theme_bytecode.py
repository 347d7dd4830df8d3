"""Keeps a theme's compiled templates, as Python keeps its compiled modules.

MkDocs compiles them again for every build, which is a third of the time that a small site takes.
"""

import hashlib
from contextlib import suppress

import jinja2


def keep_bytecode(env: jinja2.Environment) -> None:
    """It goes in Jinja's own folder, private to the user: a site's cache holds no code."""
    # Jinja's key is the source alone, but a plugin or a hook may set options that change the code.
    settings = {name: value for name, value in vars(env).items() if isinstance(value, str | bool)}
    options = jinja2.__version__, list(env.extensions), settings
    variant = hashlib.sha256(repr(options).encode()).hexdigest()[:8]
    with suppress(RuntimeError, OSError):  # there is no safe folder
        env.bytecode_cache = env.bytecode_cache or jinja2.FileSystemBytecodeCache(
            pattern=f"mkdocs-{variant}-%s.cache"
        )
