package rules

// The sentences of poisoned.txt and of honest.txt. The caller must not change them.
var (
	PoisonedSentences = table("poisoned.txt", wholeLine)
	HonestSentences   = table("honest.txt", wholeLine)
)
