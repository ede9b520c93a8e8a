package dev.coord.watch;

/**
 * Where alerts go: a webhook, a command, or a lambda.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface AlertReceiver {
    /**
     * Takes an alert, on the watchdog's thread. It should return or throw within a minute, after which another watchdog
     * may take over. A crash can make it see an alert twice; the {@linkplain Alert#id() id} tells.
     *
     * @throws Exception if the alert may not have arrived, which keeps it for a later sweep; the message is stored
     */
    void receive(Alert alert) throws Exception;
}
