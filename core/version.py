PROGRAM = "selten-lab"
VERSION = "2.0.0"
