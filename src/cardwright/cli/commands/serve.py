"""The `serve` command."""

import click

from cardwright.web import PORT


@click.command("serve")
@click.option(
    "--port",
    type=int,
    default=PORT,
    metavar="N",
    help=f"{PORT} unless given; 0 is any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def command(port: int, no_browser: bool) -> None:
    """Open the card table in a browser.

    Only this computer can reach it. Ctrl-C stops it.

    \b
    Example:
      cardwright serve
    """
    from cardwright.web.server import serve

    serve(port=port, browser=not no_browser)
