from gboh.cli import main

main()
