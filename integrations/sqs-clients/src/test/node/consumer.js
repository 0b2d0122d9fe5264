// Sends one message, fails its first delivery, and exits once the second has been deleted.
import { SQSClient, SendMessageCommand } from "@aws-sdk/client-sqs";
import { Consumer } from "sqs-consumer";

const [endpoint, queueUrl, secret] = process.argv.slice(2);
const sqs = new SQSClient({
  endpoint,
  region: "us-east-1",
  credentials: { accessKeyId: "windlass", secretAccessKey: secret },
});

const consumer = Consumer.create({
  sqs,
  queueUrl,
  messageAttributeNames: ["All"],
  messageSystemAttributeNames: ["ApproximateReceiveCount"],
  terminateVisibilityTimeout: true,
  async handleMessage(message) {
    const receiveCount = message.Attributes.ApproximateReceiveCount;
    console.log(`${message.MessageAttributes.tenant.StringValue} ${message.Body} #${receiveCount}`);
    if (receiveCount === "1") throw new Error("the first attempt fails");
    return message;
  },
});
consumer.on("error", (error) => console.error(error));
consumer.on("message_processed", () => {
  console.log("deleted");
  process.exit();
});
consumer.start();

await sqs.send(
  new SendMessageCommand({
    QueueUrl: queueUrl,
    MessageBody: "héllo",
    MessageAttributes: { tenant: { DataType: "String", StringValue: "acme" } },
  }),
);
