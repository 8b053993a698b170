"""The command `graal-py jar` prints where the agent is."""

from __future__ import annotations

import click

from graal_py_hotspot_hsail.jvm.jar import agent_jar


@click.command("jar")
def command() -> None:
    """Print the path of the jar with the agent and KernelTester.

    \b
      java -javaagent:"$(graal-py jar)" -cp out Main
      java -javaagent:"$(graal-py jar)"=device=cpu,report -jar app.jar
    """
    click.echo(agent_jar())
