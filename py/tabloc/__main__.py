from tabloc.hosts.cli import main

main()
