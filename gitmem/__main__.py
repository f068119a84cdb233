from gitmem.frontends.cli import main

main()
