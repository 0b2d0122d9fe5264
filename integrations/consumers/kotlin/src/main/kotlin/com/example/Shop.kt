package com.example

import dev.windlass.Windlass
import dev.windlass.error.InvalidInputException
import dev.windlass.job.Job
import dev.windlass.job.JobQueue
import dev.windlass.worker.Worker
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit
import tools.jackson.module.kotlin.kotlinModule

sealed interface Payment

data class Card(val token: String) : Payment

data object Cash : Payment

@JobQueue("send-invoice")
data class SendInvoice(
    val orderId: Long,
    val isFinal: Boolean,
    val payments: Set<Payment>,
    val note: String? = null,
    val copies: Int = 1,
) : Job

fun main() {
    val redisUrl = System.getenv("WINDLASS_REDIS")
    val sent = SendInvoice(42, true, setOf(Card("t"), Cash), copies = 2)

    Windlass.connect(redisUrl).use { windlass ->
        val failure = runCatching { windlass.enqueue(sent) }.exceptionOrNull()
        check(failure is InvalidInputException && "kotlinModule()" in failure.problem()) { "without the module: $failure" }
    }

    Windlass.connect(redisUrl) { it.jsonModule(kotlinModule()) }.use { windlass ->
        val received = CompletableFuture<SendInvoice>()
        Worker.on(windlass).handle(SendInvoice::class.java) { job, _ -> received.complete(job) }.start().use {
            windlass.enqueue(sent)
            check(received.get(30, TimeUnit.SECONDS) == sent) { "sent $sent, received ${received.get()}" }
        }
    }
    println("received an equal payload")
}
