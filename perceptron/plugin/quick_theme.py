"""Spares each build the theme's fixed costs, which are half of the time that a small site takes.

MkDocs compiles every template again, and looks at each of Material's 14,000 icons only to skip it.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import jinja2
from mkdocs.theme import Theme

from perceptron.publish.site.folder import files_under


def speed_up_theme(theme: Theme) -> None:
    plain = theme.get_env

    def get_env() -> jinja2.Environment:
        env = plain()
        if type(env.loader) is jinja2.FileSystemLoader:
            env.loader = _LoaderWithoutHiddenFolders(env.loader.searchpath)
        with suppress(RuntimeError, OSError):  # there is no safe folder
            env.bytecode_cache = env.bytecode_cache or _bytecode_cache(env)
        return env

    theme.get_env = get_env  # type: ignore[method-assign]


def _bytecode_cache(env: jinja2.Environment) -> jinja2.BytecodeCache:
    """It is in Jinja's own folder, private to the user: a site's cache holds no code."""

    class ForTheseOptions(jinja2.FileSystemBytecodeCache):
        def get_cache_key(self, name: str, filename: str | None = None) -> str:
            # A plugin or a hook may set options that change the code, up to the last moment.
            options = {key: each for key, each in vars(env).items() if isinstance(each, str | bool)}
            key = jinja2.__version__, list(env.extensions), options, name, filename
            return hashlib.sha256(repr(key).encode()).hexdigest()

    return ForTheseOptions()


class _LoaderWithoutHiddenFolders(jinja2.FileSystemLoader):
    """MkDocs publishes nothing from a hidden folder. Templates can still include what is there."""

    def list_templates(self) -> list[str]:
        tops = map(Path, self.searchpath)
        return sorted({f.relative_to(top).as_posix() for top in tops for f in files_under(top)})
