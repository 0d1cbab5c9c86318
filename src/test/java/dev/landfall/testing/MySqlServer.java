package dev.landfall.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A new MySQL whose root has no password. Starting one skips the calling test unless LANDFALL_MYSQLD is set. */
public final class MySqlServer implements AutoCloseable {
    private final int port = Sandbox.freePort();
    private final Path data;
    private final ServerProcess process;

    /** @param options lines of a my.cnf */
    public MySqlServer(List<String> options) {
        String mysqld = Programs.named("LANDFALL_MYSQLD", "MySQL");
        Path folder = Sandbox.newFolder("mysql");
        Path log = folder.resolve("mysql.log");
        data = folder.resolve("data");
        List<String> command = new ArrayList<>(List.of(
                mysqld,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + data,
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-doublewrite=OFF",
                "--sync-binlog=0"));
        List<String> initialize = new ArrayList<>(command);
        initialize.add("--initialize-insecure");
        ServerProcess.run(log, initialize);
        // A socket's path is limited to about 100 bytes, so it is given from the data folder.
        command.addAll(List.of("--bind-address=" + Sandbox.HOST, "--port=" + port, "--socket=socket", "--mysqlx=OFF"));
        options.forEach(option -> command.add("--" + option));
        process = new ServerProcess(log, command);
        process.await("MySQL", () -> {
            connect().close();
            return true;
        });
    }

    public int port() {
        return port;
    }

    /** Its updates count the rows that changed, as the binlog does, and not those that matched. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:mysql://" + Sandbox.HOST + ":" + port
                + "/?user=root&useAffectedRows=true&allowMultiQueries=true");
    }

    @Override
    public void close() {
        process.close();
        Sandbox.deleteTree(data);
    }
}
