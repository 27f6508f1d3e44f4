FIXTURES := $(patsubst %/main.go,%/tool.wasm,$(wildcard fixtures/*/main.go))

.PHONY: build test lint fixtures results field witnesses latency clean

build:
	CGO_ENABLED=0 go build -o sandboxscan ./cmd/sandboxscan

test:
	go test -timeout 20m ./...

lint:
	scripts/lint

fixtures: $(FIXTURES)

fixtures/%/tool.wasm: fixtures/%/main.go
	GOOS=wasip1 GOARCH=wasm go build -trimpath -o $@ ./fixtures/$*

results:
	go run ./scripts/results

field:
	go run ./scripts/results -measure field

witnesses:
	go test -timeout 1h ./corpus -run TestNativeCase -every-witness
	go run ./cmd/sandboxscan corpus prove --suite field

latency:
	go test -p 1 -run '^$$' -bench . ./...

clean:
	rm -f sandboxscan $(FIXTURES)
