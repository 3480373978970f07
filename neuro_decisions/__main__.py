from neuro_decisions.cli import main

main()
