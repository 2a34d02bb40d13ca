from tenzi_pi.cli import main

main()
