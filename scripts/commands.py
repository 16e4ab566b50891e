"""Print the command reference: `python -m scripts.commands > docs/commands.md`.

Typer has a generator of its own, but its wording changes with typer's version, and a test compares this page
to the letter. So only what veduta itself declares is printed.
"""

from collections.abc import Iterator

from typer.main import get_command

from veduta.cli import app

HEAD = """\
# Command reference

<!-- Generated from the commands' help. Rewrite it with: python -m scripts.commands > docs/commands.md -->

This page lists every command with its arguments and options, as `veduta COMMAND --help` does.
[The library](library.md#using-commands-in-scripts) explains `--json` and the exit codes.
"""


def spelling(parameter) -> str:
    if parameter.param_type_name == "argument":
        name = (parameter.metavar or parameter.name).upper().strip("[].")
        return name + ("..." if parameter.nargs == -1 else "")
    names = ", ".join(parameter.opts + parameter.secondary_opts)
    return names if parameter.is_flag else f"{names} {parameter.metavar or parameter.name.upper()}"


def meaning(parameter) -> str:
    sentences = [parameter.help] if parameter.help else []
    if parameter.required:
        sentences.append("Required.")
    elif parameter.default is not None and not getattr(parameter, "is_flag", False):
        sentences.append(f"Default: `{parameter.default}`.")
    if parameter.envvar:
        sentences.append(f"Also read from `{parameter.envvar}`.")
    return " ".join(sentences)


def sections(command, name: str) -> Iterator[str]:
    yield f"## {name}\n\n{command.help}\n"
    if shown := [parameter for parameter in command.params if not parameter.hidden]:
        rows = [(f"`{spelling(parameter)}`", meaning(parameter)) for parameter in shown]
        table = [("Argument or option", "Meaning"), ("---", "---"), *rows]
        yield "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |\n" for row in table)
    for word, subcommand in getattr(command, "commands", {}).items():
        if not subcommand.hidden:
            yield from sections(subcommand, f"{name} {word}")


if __name__ == "__main__":
    print("\n".join([HEAD, *sections(get_command(app), "veduta")]), end="")
