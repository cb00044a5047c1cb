from hearsay.apps.cli import main

main()
