;; A tool that prints its first variable that begins with TINY.
(module
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "environ_get" (func $environ_get (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func (export "_start") (local $entry i32) (local $text i32) (local $size i32)
    (drop (call $environ_get (i32.const 1024) (i32.const 4096)))
    (loop $next
      (local.set $text (i32.load offset=1024 (local.get $entry)))
      (if (i32.eqz (local.get $text)) (then (return)))
      (local.set $entry (i32.add (local.get $entry) (i32.const 4)))
      (br_if $next (i32.ne (i32.load (local.get $text)) (i32.const 0x594e4954))))
    (loop $next
      (local.set $size (i32.add (local.get $size) (i32.const 1)))
      (br_if $next (i32.load8_u (i32.add (local.get $text) (local.get $size)))))
    (i32.store (i32.const 0) (local.get $text))
    (i32.store (i32.const 4) (local.get $size))
    (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))))
