import java.nio.file.*;
import java.util.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Kafka's own producer. Usage: Produce BROKERS TOPIC FILE...
 * Each file's lines go as one batch. A file is named for its codec, or is a transaction that ends in .commit or .abort.
 */
public class Produce {
  public static void main(String[] args) throws Exception {
    for (String file : Arrays.copyOfRange(args, 2, args.length)) {
      String name = Path.of(file).getFileName().toString();
      boolean isTransaction = name.contains(".");
      Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", args[0], "linger.ms", 60_000, "batch.size", 900_000));
      settings.put(isTransaction ? "transactional.id" : "compression.type", isTransaction ? args[1] : name);
      try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
        if (isTransaction) {
          producer.initTransactions();
          producer.beginTransaction();
        }
        var sent = Files.readAllLines(Path.of(file)).stream().map(line -> producer.send(new ProducerRecord<>(args[1], 0, null, line))).toList();
        producer.flush();
        for (var one : sent) one.get();
        if (name.endsWith(".commit")) producer.commitTransaction();
        if (name.endsWith(".abort")) producer.abortTransaction();
      }
    }
  }
}
