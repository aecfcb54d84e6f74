from neatlab.cli.main import main

main()
