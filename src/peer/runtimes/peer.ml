(* The graph inside OCaml's collector, timed from the mark spans of Runtime_events. *)

(* The array of roots, and one of all objects that keeps the garbage during the warm-up. *)
type holder = Obj.t array

external load : holder -> unit = "peer_load"
external release_garbage : holder -> unit = "peer_release_garbage"
external use_huge_pages : unit -> unit = "peer_use_huge_pages"
external count_survivors : unit -> int = "peer_count_survivors"

let empty_cycles = 5

let cursor =
  Runtime_events.start ();
  let cursor = Runtime_events.create_cursor None in
  (* Both ends have mapped the ring, so its file can go now, however this process ends. *)
  let folder = Sys.getenv "OCAML_RUNTIME_EVENTS_DIR" in
  let process = input_line (open_in "/proc/self/stat") |> String.split_on_char ' ' |> List.hd in
  Sys.remove (Filename.concat folder (process ^ ".events"));
  cursor

let mark_ns = ref 0

let callbacks =
  let add sign _ time = function
    | Runtime_events.EV_MAJOR_MARK | EV_MAJOR_MARK_ROOTS ->
        mark_ns := !mark_ns + (sign * Int64.to_int (Runtime_events.Timestamp.to_int64 time))
    | _ -> ()
  in
  let lost_events _ _ = failwith "the runtime's ring of events overflowed" in
  Runtime_events.Callbacks.create ~runtime_begin:(add (-1)) ~runtime_end:(add 1) ~lost_events ()

(* Counts every span since the last call, so no slice of the cycle can be missed. *)
let collect () =
  Gc.major ();
  mark_ns := 0;
  ignore (Runtime_events.read_poll cursor callbacks None);
  !mark_ns

let () =
  let cycles = int_of_string (Sys.getenv "GRAYSET_CYCLES") in
  let holder = Array.make 2 (Obj.repr ()) in
  ignore (collect ());
  for _ = 1 to empty_cycles do
    Printf.printf "empty %d\n" (collect ())
  done;
  load holder;
  use_huge_pages ();
  (* New blocks are born marked, so this cycle has nothing to do, and the next is the warm-up.
     Allocating has overflowed the ring, with events that are of no interest. *)
  Gc.major ();
  ignore (Runtime_events.read_poll cursor (Runtime_events.Callbacks.create ()) None);
  ignore (collect ());
  use_huge_pages ();
  release_garbage holder;
  for _ = 1 to cycles do
    Printf.printf "cycle %d 1\n" (collect ())
  done;
  Printf.printf "live %d\n" (count_survivors ());
  ignore (Sys.opaque_identity holder)
