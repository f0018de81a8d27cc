from symbound.cli.main import run

run()
