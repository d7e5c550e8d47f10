// spark-shell --jars datasource/target/nyala-spark.jar -I examples/scala/tour.scala

val store = java.nio.file.Files.createTempDirectory("nyala-").toString
val table = Map("store" -> store, "table" -> "shop.stock")

val first = Seq((1, "apple", 10), (2, "pear", 0)).toDF("id", "name", "count")
first.write.format("nyala").options(table).option("primary_key", "id").save()

val changes = Seq((2, "pear", 40), (3, "plum", 7)).toDF("id", "name", "count")
changes.write.format("nyala").options(table).option("operation", "upsert").mode("append").save()

val stock = spark.read.format("nyala").options(table).load()
stock.orderBy("id").show()
println(s"The tour ended with ${stock.agg(sum("count")).first.getLong(0)} fruit in stock.")
