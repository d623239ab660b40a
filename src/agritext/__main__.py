from agritext.cli.main import main

main()
