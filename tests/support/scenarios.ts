// Debugging sessions on several stacks and in several languages. `facts` must be in the section named, and `traps` nowhere.
// Those in Polish, Turkish and Vietnamese use no word that the Digest knows, so only the order of events can find their facts.

export const SCENARIOS = [
  {
    name: "Python, in English, undone by stash and by a reverse edit",
    facts: {
      Goal: ["DATA-77"],
      "What the user said": ["stay on pandas 1.5", "the vendor file is read-only", "Keep both rows"],
      "Tried and undone": ["still loads all 9 GB", "loses the leading zeros"],
      "Findings and decisions": ["groupby keeps a copy of every partition"],
      "Last check": ["python -m pytest tests/test_etl.py -x", "KeyError: 'region'", "etl/load.py"],
      "Where it stands": ["fill region before the merge", "Backfill February"],
    },
    traps: ["MemoryError", "Let me look"],
    play(story, routine) {
      story.user("The nightly import runs out of memory (DATA-77). Find out why and fix it.");
      story.user("We stay on pandas 1.5 for now.");
      story.shell("python -m pytest tests/test_etl.py -x", "MemoryError", 1);
      routine();
      story.say("Let me try reading in chunks:").edit("etl/load.py", "read_csv(f)", "concat(read_csv(f, chunksize=N))");
      story.shell("python -m pytest tests/test_etl.py -x", "MemoryError", 1).shell("git stash");
      story.say("The concat still loads all 9 GB, so chunking alone buys nothing.");
      routine();
      story.edit("etl/types.py", '"zip": str', '"zip": "int32"');
      story.say("An int32 loses the leading zeros of postal codes.");
      story.edit("etl/types.py", '{\n  "zip": "int32"', '{\n  "zip": str');
      routine();
      story.say("The groupby keeps a copy of every partition until the end.");
      routine();
      story.edit("vendor/fast.py", "a", "b", "rejected").user("the vendor file is read-only", { via: "rejection" });
      story.add("question", { text: "What about duplicates?" }).user("Keep both rows", { via: "answer" });
      story.add("todos", { items: [{ text: "Backfill February", status: "pending" }] });
      story.shell(
        "python -m pytest tests/test_etl.py -x",
        `${"tests/a.py PASSED\n".repeat(90)}E   KeyError: 'region'\n${"log\n".repeat(90)}1 failed`,
        1,
      );
      story.edit("etl/load.py", "merge(a)", "merge(a, b)");
      story.say("Memory is flat now. What remains is to fill region before the merge.");
      story.user("Thanks, I am off.").say("Understood. Have a good evening, and good luck to your colleague!");
    },
  },
  {
    name: "Go, in German, undone by revert and by removing the file",
    narration: [(area, name) => `Ich schaue mir ${name} im Paket ${area} genauer an.`],
    filler: "weiter",
    facts: {
      Goal: ["Verbindungen bleiben offen"],
      "What the user said": ["keine neuen Abhängigkeiten", "45 Sekunden"],
      "Tried and undone": ["bricht lange Uploads ab", "verdoppelt nur die Sockets"],
      "Findings and decisions": ["Body wird bei Status 304 nie geschlossen"],
      "Last check": ["go test -race ./proxy/...", "pool_test.go:88"],
      "Where it stands": ["Mutex in proxy/pool.go"],
    },
    traps: ["too many open files", "Ich schaue mir"],
    play(story, routine) {
      story.user("Hallo").say("Hallo!").user("Die Verbindungen bleiben offen, bis der Proxy abstürzt.");
      story.user("Bitte keine neuen Abhängigkeiten.").shell("go test ./proxy/...", "too many open files", 1);
      routine();
      story.edit("proxy/client.go", "Timeout: 0", "Timeout: 5").shell("git commit -am 'Timeout'");
      story.shell("go test ./proxy/...", "too many open files", 1);
      story.say("Der globale Timeout bricht lange Uploads ab.").shell("git revert --no-edit HEAD");
      routine();
      story.write("proxy/second.go", "package proxy").shell("go test ./proxy/...", "too many open files", 1);
      story.shell("cd <project>/proxy && rm second.go").say("Ein zweiter Pool verdoppelt nur die Sockets.");
      routine();
      story.say("Der Body wird bei Status 304 nie geschlossen.");
      routine();
      story.user("45 Sekunden").edit("proxy/client.go", "return", "body.Close()\nreturn");
      story.shell("go test -race ./proxy/... 2>&1 | tail -20", "--- FAIL: TestPool\n    pool_test.go:88: race\nFAIL");
      story.say("Das Leck ist zu. Nächster Schritt: ein Mutex in proxy/pool.go.");
    },
  },
  {
    name: "Rust, in Japanese, undone by restore",
    narration: [
      (area, name) => `${area}の${name}の呼び出し元を確認します。`,
      (area) => `続いて${area}モジュールを読みます。`,
    ],
    filler: "続けて",
    facts: {
      Goal: ["デッドロック"],
      "What the user said": ["unsafeは禁止"],
      "Tried and undone": ["書き込みが飢餓状態"],
      "Findings and decisions": ["awaitをまたいでガードを保持"],
      "Last check": ["cargo test --workspace", "left: 3"],
      "Where it stands": ["evictの件数"],
    },
    traps: ["timed out", "呼び出し元を確認"],
    play(story, routine) {
      story.user("キャッシュのデッドロックを直してください。").user("unsafeは禁止");
      routine();
      story.edit("src/cache.rs", "Mutex", "RwLock").shell("cargo test --workspace", "timed out", 101);
      story.say("RwLockでは書き込みが飢餓状態になりました。").shell("git -C <project> restore src/");
      routine();
      story.say("getがawaitをまたいでガードを保持しています。");
      routine();
      story.edit("src/cache.rs", "let g = lock();", "let v = lock().clone();");
      story.shell("cargo test --workspace", "panicked at src/cache.rs:91\n  left: 3\n right: 2", 101);
      story.shell("cargo clippy", "Finished");
      story.say("デッドロックは解消しました。evictの件数がまだ合いません。");
    },
  },
  {
    name: "Java, in Polish, undone by reset and by rewriting the file",
    narration: [(area, name) => `Teraz przejrzę klasę ${name} w module ${area}.`],
    filler: "dalej",
    facts: {
      Goal: ["zaokrągla"],
      "What the user said": ["Zostajemy przy Javie 11"],
      "Tried and undone": ["psuje faktury korygujące", "gubi grosze"],
      "Findings and decisions": ["od każdej pozycji osobno"],
      "Last check": ["./mvnw -q verify", "expected: <10.05>"],
      "Where it stands": ["waluty obce"],
    },
    traps: ["ArithmeticException", "Teraz przejrzę", ": dalej"],
    play(story, routine) {
      story.user("Faktura źle zaokrągla podatek.").user("Zostajemy przy Javie 11.");
      routine();
      story.edit("Tax.java", "HALF_UP", "HALF_EVEN").shell("./mvnw -q verify", "ArithmeticException", 1);
      story.say("Tryb bankierski psuje faktury korygujące.").shell("git reset --hard");
      routine();
      story.write("Money.java", "class Money { double amount; }").shell("./mvnw -q verify", "ArithmeticException", 1);
      story.say("Typ double gubi grosze przy dużych kwotach.").write("Money.java", "class Money { long cents; }");
      routine();
      story.say("Podatek jest liczony od każdej pozycji osobno, a powinien od sumy.");
      routine();
      story.shell("./mvnw -q verify", "[ERROR] TaxTest.euro:41 expected: <10.05> but was: <10.04>", 1);
      story.say("Złotówki się zgadzają, zostały waluty obce.");
    },
  },
  {
    name: "a script with a plain name, in Turkish, changed and undone with sed",
    narration: [(area, name) => `${name} dosyasını ${area} klasöründe inceliyorum.`],
    filler: "devam",
    facts: {
      Goal: ["Yedekleme"],
      "Tried and undone": ["disk yine doluyor"],
      "Last check": ["bin/gece --kuru", "rsync: kod 23"],
      "Where it stands": ["izinler"],
    },
    traps: ["yer kalmadı", "inceliyorum"],
    play(story, routine) {
      story.user("Yedekleme her gece yarıda kalıyor.").shell("bin/gece --kuru", "yer kalmadı", 1);
      routine();
      story.shell("sed -i 's/GUN=30/GUN=7/' ayar.conf").shell("bin/gece --kuru", "yer kalmadı", 1);
      story.say("Süreyi kısaltınca da disk yine doluyor.").shell("sed -i 's/GUN=7/GUN=30/' ayar.conf");
      routine();
      story.shell("echo '*.tmp' >> haric.txt").shell("bin/gece --kuru", "rsync: kod 23", 23).shell("df -h", "ok");
      story.say("Disk artık dolmuyor; geriye klasördeki izinler kaldı.");
    },
  },
  {
    name: "C and make, in Vietnamese, undone from a backup",
    narration: [(area, name) => `Tôi sẽ xem hàm ${name} trong ${area} trước.`],
    filler: "tiếp",
    facts: {
      Goal: ["tràn bộ đệm"],
      "Tried and undone": ["chỉ che lỗi"],
      "Findings and decisions": ["thiếu một byte"],
      "Last check": ["make -j4 check", "**passed**"],
    },
    traps: ["SIGSEGV", "Tôi sẽ xem"],
    play(story, routine) {
      story.user("Bộ phân tích bị tràn bộ đệm.").shell("cp parse.c parse.c.bak");
      routine();
      story.edit("parse.c", "buf[64]", "buf[4096]").shell("make -j4 check", "SIGSEGV", 2);
      story.shell("mv parse.c.bak parse.c").say("Bộ đệm lớn hơn chỉ che lỗi với đầu vào ngắn.");
      routine();
      story.say("Hàm cấp phát thiếu một byte cho ký tự kết thúc.");
      routine();
      story.edit("parse.c", "malloc(n)", "malloc(n + 1)").shell("make -j4 check", "ok");
      story.say("Đã sửa xong, mọi kiểm thử đều chạy được.");
    },
  },
  {
    name: "a terse agent whose few remarks sound like narration",
    facts: {
      "Tried and undone": ["A sleep only hides it", "doubles the memory"],
      "Findings and decisions": ["float32 accumulates", "Use Kahan sums"],
      "Last check": ["node bench.js --steps 1e6", "drift=0.31"],
    },
    traps: ["drift=9.9", "Let me look"],
    play(story, routine) {
      story.user("Energy drifts in long runs.").shell("node bench.js --steps 1e3", "drift=9.9", 1);
      routine();
      story
        .edit("sim.c", "step()", "sleep(1); step()")
        .say("A sleep only hides it.")
        .edit("sim.c", "sleep(1); step()", "step()");
      routine();
      story.say("I'll check one idea: float32 accumulates rounding error.");
      routine();
      story.shell("cat > sim.c <<'END'\ndouble x;\nEND").say("That doubles the memory:").shell("git restore sim.c");
      routine();
      story
        .say("Use Kahan sums.")
        .edit("sim.c", "s += x", "kahan(s, x)")
        .shell("node bench.js --steps 1e6", "drift=0.31");
      story.say("That is within the tolerance now.");
    },
  },
];
