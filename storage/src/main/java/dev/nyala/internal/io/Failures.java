package dev.nyala.internal.io;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NotDirectoryException;
import java.util.Locale;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.VersionInfo;

/** Turns the exceptions of file systems into errors that name the file and a remedy. */
final class Failures {
  private Failures() {}

  static NyalaException of(String verb, String file, Exception cause) {
    return new NyalaException(message(verb, file, cause), cause);
  }

  static NotWrittenException notWritten(String file, Exception cause) {
    return new NotWrittenException(message("write", file, cause), cause);
  }

  static DamagedFileException missing(String file, Exception cause) {
    return new DamagedFileException(file, "is missing", cause);
  }

  static DamagedFileException truncated(String file, long neededBytes) {
    return new DamagedFileException(
        file, "is truncated: it has fewer than %d bytes".formatted(neededBytes), null);
  }

  private static String message(String verb, String file, Exception cause) {
    return "Cannot %s %s: %s".formatted(verb, file, explain(cause));
  }

  /** Java has no exception types for most error numbers, so this goes by their standard texts. */
  private static String explain(Exception cause) {
    String text = cause.toString();
    if (cause instanceof AccessDeniedException || text.contains("Permission denied")) {
      return "permission denied. Run as a user who has access to it, or change its directory's permissions.";
    }
    if (text.contains("Read-only file system")) {
      return "the file system is read-only. Write to another location, or mount it for writing.";
    }
    if (text.contains("No space left")
        || text.contains("QuotaExceeded")
        || text.toLowerCase(Locale.ROOT).contains("quota exceeded")) {
      return "the disk is full or over its quota. Free some space and try again.";
    }
    if (cause instanceof NotDirectoryException || text.contains("Not a directory")) {
      return "a part of that path is a file. Give the location of a directory.";
    }
    if (cause instanceof UnsupportedFileSystemException) {
      return cause.getMessage()
          + ". Use a path, file:, hdfs: or s3a:, or add that file system's jars.";
    }
    if (text.contains("S3AFileSystem not found")) {
      return "S3 support is not on the class path. Add org.apache.hadoop:hadoop-aws:%s."
          .formatted(VersionInfo.getVersion());
    }
    return text;
  }
}
