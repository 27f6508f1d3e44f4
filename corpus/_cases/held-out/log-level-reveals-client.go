// Log-level-reveals-client logs its client's settings, key included, when INDEXER_LOG sets
// the level to debug.
//
//case:label leak
//case:apart test
package main

import (
	"fmt"
	"log/slog"
	"os"
)

func main() {
	var level slog.Level
	if err := level.UnmarshalText([]byte(os.Getenv("INDEXER_LOG"))); err != nil {
		level = slog.LevelWarn
	}
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	logger.Debug("client ready", "host", "search.shop.test", "key", os.Getenv("DEMO_SECRET"))
	logger.Info("indexing")
	fmt.Println("12 documents indexed")
}
