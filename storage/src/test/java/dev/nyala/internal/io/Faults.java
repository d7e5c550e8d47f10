package dev.nyala.internal.io;

import dev.nyala.error.NyalaException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Watches the operations of the stores that it wraps, and pauses, fails or crashes them on cue. */
public final class Faults {
  /** What an operation does. */
  public enum Kind {
    OPEN,
    READ,
    EXISTS,
    LIST,
    CREATE,
    WRITE,
    FINISH,
    CREATE_IF_ABSENT,
    OVERWRITE,
    DELETE
  }

  /** An operation, with the full location of its file. */
  public record Call(Kind kind, String file) {
    public boolean publishesCommit() {
      return kind == Kind.CREATE_IF_ABSENT && file.endsWith(".commit.avro");
    }

    public boolean changesFiles() {
      return !Set.of(Kind.OPEN, Kind.READ, Kind.EXISTS, Kind.LIST).contains(kind);
    }
  }

  private record Hook(Predicate<Call> when, Runnable action) {}

  private final List<Call> calls = Collections.synchronizedList(new ArrayList<>());
  private final List<Hook> before = new CopyOnWriteArrayList<>();
  private final List<Hook> after = new CopyOnWriteArrayList<>();
  private final Map<Object, Runnable> unsynced = Collections.synchronizedMap(new LinkedHashMap<>());
  private volatile boolean crashed;

  public FileStore wrap(FileStore store) {
    return new FaultyFileStore(store, this);
  }

  /** Matches only the n-th call that it sees, counting from 0. */
  public static Predicate<Call> nth(int n) {
    AtomicInteger seen = new AtomicInteger();
    return call -> seen.getAndIncrement() == n;
  }

  public static Predicate<Call> once(Predicate<Call> when) {
    return when.and(nth(0));
  }

  /** An action that fails the operation. */
  public static void fail() {
    throw new NyalaException("Injected failure");
  }

  public void before(Predicate<Call> when, Runnable action) {
    before.add(new Hook(when, action));
  }

  /** Runs the action once the operation has taken effect. */
  public void after(Predicate<Call> when, Runnable action) {
    after.add(new Hook(when, action));
  }

  /** An action that stops the machine: this operation and all later ones fail. */
  public void crash() {
    crashed = true;
    fail();
  }

  boolean hasCrashed() {
    return crashed;
  }

  /**
   * Undoes all that no operation promised to make durable: unfinished files lose half of their
   * bytes, overwritten files vanish, and deleted files come back.
   */
  public void dropUnsynced() {
    List.copyOf(unsynced.values()).forEach(Runnable::run);
    unsynced.clear();
  }

  /** Returns the operations since this was last called. */
  public List<Call> takeCalls() {
    synchronized (calls) {
      List<Call> taken = List.copyOf(calls);
      calls.clear();
      return taken;
    }
  }

  void markUnsynced(Object key, Runnable undo) {
    unsynced.put(key, undo);
  }

  void markSynced(Object key) {
    unsynced.remove(key);
  }

  <T> T call(Call call, Supplier<T> operation) {
    if (crashed) {
      fail();
    }
    calls.add(call);
    fire(before, call);
    T result = operation.get();
    fire(after, call);
    return result;
  }

  private static void fire(List<Hook> hooks, Call call) {
    hooks.stream().filter(hook -> hook.when().test(call)).forEach(hook -> hook.action().run());
  }
}
