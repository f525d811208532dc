"""What the commands that sign packs and software share."""

import os
from pathlib import Path

import click

PASSPHRASE = "BANWU_KEY_PASSPHRASE"

passphrase_option = click.option(
    "--passphrase", is_flag=True, help=f"Ask for one, or take ${PASSPHRASE}, and lock the key with it."
)


def ask_passphrase(twice: bool = False) -> str:
    return os.environ.get(PASSPHRASE) or click.prompt(
        "Passphrase", hide_input=True, confirmation_prompt=twice, err=True
    )


def make_key_pair(key: Path, passphrase: bool, trusted_by: str) -> None:
    """`trusted_by` is the command that makes a box trust the public key."""
    from banwu.library.signed.keys import generate_key

    key = key if key.suffix else key.with_suffix(".key")
    if key.suffix.lower() == ".pub":
        raise click.BadParameter("name the private key; the .pub file is written beside it", param_hint="KEY")
    made = generate_key(key, ask_passphrase(twice=True) if passphrase else "")
    public = key.with_suffix(".pub")
    click.echo(f"{click.format_filename(key)}: the private key. Keep it secret, and keep a copy.")
    click.echo(f"{click.format_filename(public)}: the public key {made.id}, for `{trusted_by}` on each box.")
