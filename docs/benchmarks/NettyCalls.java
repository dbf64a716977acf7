import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.FixedLengthFrameDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The twin of FloeCalls.java on one loopback connection. Client and server have an event loop each, in one JVM. */
public class NettyCalls {
    static final AtomicReferenceArray<CompletableFuture<Long>> answers = new AtomicReferenceArray<>(Calls.THREADS);

    public static void main(String[] arguments) throws InterruptedException {
        Channel listener = new ServerBootstrap()
                .group(new NioEventLoopGroup(1))
                .channel(NioServerSocketChannel.class)
                .childHandler(framed(new Echo()))
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .sync()
                .channel();
        Channel channel = new Bootstrap()
                .group(new NioEventLoopGroup(1))
                .channel(NioSocketChannel.class)
                .handler(framed(new Answers()))
                .connect(listener.localAddress())
                .sync()
                .channel();
        Calls.Caller[] callers = new Calls.Caller[Calls.THREADS];
        Arrays.setAll(callers, id -> question -> {
            CompletableFuture<Long> answer = new CompletableFuture<>();
            answers.set(id, answer);
            channel.writeAndFlush(channel.alloc().buffer(Calls.BYTES).writeInt(id).writeLong(question).writeZero(Calls.BYTES - 12));
            return answer.get();
        });
        Calls.time(callers);
        System.exit(0);
    }

    static ChannelHandler framed(ChannelHandler handler) {
        return new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new FixedLengthFrameDecoder(Calls.BYTES), handler);
            }
        };
    }

    static final class Echo extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object request) {
            context.write(request);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }
    }

    static final class Answers extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf reply) {
            answers.get(reply.readInt()).complete(reply.readLong());
        }
    }
}
