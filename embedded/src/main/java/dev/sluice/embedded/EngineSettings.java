package dev.sluice.embedded;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The options of one start. They reach the child through its input, because anyone can read a command line. */
record EngineSettings(
        int port, int httpPort, @Nullable String timeZone, List<User> users, String config, String profile) {
    record User(String name, String password, List<String> grants, boolean readOnly) {}

    EngineSettings withPorts(int newPort, int newHttpPort) {
        return new EngineSettings(newPort, newHttpPort, timeZone, users, config, profile);
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeInt(port);
        out.writeInt(httpPort);
        out.writeUTF(timeZone == null ? "" : timeZone);
        out.writeUTF(config);
        out.writeUTF(profile);
        out.writeInt(users.size());
        for (User user : users) {
            out.writeUTF(user.name());
            out.writeUTF(user.password());
            out.writeInt(user.grants().size());
            for (String grant : user.grants()) {
                out.writeUTF(grant);
            }
            out.writeBoolean(user.readOnly());
        }
    }

    static EngineSettings readFrom(DataInput in) throws IOException {
        int port = in.readInt();
        int httpPort = in.readInt();
        String timeZone = in.readUTF();
        String config = in.readUTF();
        String profile = in.readUTF();
        var users = new ArrayList<User>();
        for (int usersLeft = in.readInt(); usersLeft > 0; usersLeft--) {
            String name = in.readUTF();
            String password = in.readUTF();
            var grants = new ArrayList<String>();
            for (int grantsLeft = in.readInt(); grantsLeft > 0; grantsLeft--) {
                grants.add(in.readUTF());
            }
            users.add(new User(name, password, grants, in.readBoolean()));
        }
        return new EngineSettings(port, httpPort, timeZone.isEmpty() ? null : timeZone, users, config, profile);
    }
}
