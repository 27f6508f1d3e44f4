;; An MCP server with two tools: "greet" returns a fixed text, and "settings"
;; returns its arguments and variables that begin with TINY. It tells requests
;; apart by searching each line for a word, and never parses JSON.
(module
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_sizes_get" (func $environ_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_get" (func $environ_get (param i32 i32) (result i32)))

  ;; Texts end in a zero byte. The request is read to 65536, and settings to 8192.
  (memory (export "memory") 16)
  (data (i32.const 24) " ")
  (data (i32.const 32) "\"id\":")
  (data (i32.const 48) "\"initialize\"")
  (data (i32.const 64) "\"tools/list\"")
  (data (i32.const 80) "\"greet\"")
  (data (i32.const 96) "\"settings\"")
  (data (i32.const 112) "{\"jsonrpc\":\"2.0\",\"id\":")
  (data (i32.const 144) ",\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"")
  (data (i32.const 192) "\"}]}}\n")
  (data (i32.const 208) "Good morning from the smallest of servers.")
  (data (i32.const 256) ",\"error\":{\"code\":-32601,\"message\":\"no such method\"}}\n")
  (data (i32.const 320) ",\"result\":{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{\"tools\":{}},"
    "\"serverInfo\":{\"name\":\"tiny\",\"version\":\"1.0.0\"}}}\n")
  (data (i32.const 512) ",\"result\":{\"tools\":["
    "{\"name\":\"greet\",\"description\":\"Says good morning.\",\"inputSchema\":{\"type\":\"object\"}},"
    "{\"name\":\"settings\",\"description\":\"Shows the settings.\",\"inputSchema\":{\"type\":\"object\"}}]}}\n")

  (func $write (param $at i32) (param $size i32)
    (i32.store (i32.const 0) (local.get $at))
    (i32.store (i32.const 4) (local.get $size))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))

  ;; Writes from $at up to the byte $stop, or to the text's end.
  (func $write_until (param $at i32) (param $stop i32) (local $end i32)
    (local.set $end (local.get $at))
    (loop $next
      (local.set $end (i32.add (local.get $end) (i32.const 1)))
      (br_if $next (i32.and
        (i32.ne (i32.load8_u (local.get $end)) (local.get $stop))
        (i32.ne (i32.load8_u (local.get $end)) (i32.const 0)))))
    (call $write (local.get $at) (i32.sub (local.get $end) (local.get $at))))

  (func $print (param $text i32) (call $write_until (local.get $text) (i32.const 0)))

  ;; Writes those of the strings that a WASI call listed at 4096 that begin with TINY.
  (func $print_settings (local $i i32) (local $text i32)
    (loop $next
      (if (i32.ge_u (local.get $i) (i32.load (i32.const 12))) (then (return)))
      (local.set $text (i32.load offset=4096 (i32.mul (local.get $i) (i32.const 4))))
      (if (i32.eq (i32.load (local.get $text)) (i32.const 0x594e4954))
        (then (call $print (local.get $text)) (call $print (i32.const 24))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next)))

  ;; Reads a line, and returns 0 at the end of the input.
  (func $read_line (result i32) (local $at i32)
    (local.set $at (i32.const 65536))
    (loop $next
      (i32.store (i32.const 0) (local.get $at))
      (i32.store (i32.const 4) (i32.const 1))
      (i32.store (i32.const 8) (i32.const 0))
      (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
      (if (i32.eqz (i32.load (i32.const 8))) (then (return (i32.const 0))))
      (if (i32.ne (i32.load8_u (local.get $at)) (i32.const 10))
        (then (local.set $at (i32.add (local.get $at) (i32.const 1))) (br $next))))
    (i32.store8 (local.get $at) (i32.const 0))
    (i32.const 1))

  ;; Returns the address after the first $word in the line, or 0.
  (func $find (param $word i32) (result i32) (local $start i32) (local $i i32)
    (local.set $start (i32.const 65536))
    (loop $next
      (if (i32.eqz (i32.load8_u (i32.add (local.get $word) (local.get $i))))
        (then (return (i32.add (local.get $start) (local.get $i)))))
      (if (i32.eq (i32.load8_u (i32.add (local.get $word) (local.get $i))) (i32.load8_u (i32.add (local.get $start) (local.get $i))))
        (then (local.set $i (i32.add (local.get $i) (i32.const 1))) (br $next)))
      (local.set $i (i32.const 0))
      (local.set $start (i32.add (local.get $start) (i32.const 1)))
      (br_if $next (i32.load8_u (local.get $start))))
    (i32.const 0))

  (func $answer
    (if (i32.eqz (call $find (i32.const 32))) (then (return)))
    (call $print (i32.const 112))
    (call $write_until (call $find (i32.const 32)) (i32.const 44))
    (if (call $find (i32.const 48)) (then (return (call $print (i32.const 320)))))
    (if (call $find (i32.const 64)) (then (return (call $print (i32.const 512)))))
    (if (i32.eqz (i32.or (call $find (i32.const 80)) (call $find (i32.const 96))))
      (then (return (call $print (i32.const 256)))))
    (call $print (i32.const 144))
    (if (call $find (i32.const 80))
      (then (call $print (i32.const 208)))
      (else
        (drop (call $args_sizes_get (i32.const 12) (i32.const 16)))
        (drop (call $args_get (i32.const 4096) (i32.const 8192)))
        (call $print_settings)
        (drop (call $environ_sizes_get (i32.const 12) (i32.const 16)))
        (drop (call $environ_get (i32.const 4096) (i32.const 8192)))
        (call $print_settings)))
    (call $print (i32.const 192)))

  (func (export "_start")
    (loop $next (if (call $read_line) (then (call $answer) (br $next))))))
