package rules

// Machine returns the entries of machine.txt. The caller must not change them.
var Machine = table("machine.txt", wholeLine)
